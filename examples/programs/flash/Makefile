# `flash` solves in double on the GPU, and `flash-float` in float. The CPU always has double.
SOLVERS = ../../../cases/flash
NVCC = nvcc
NVCCFLAGS = -O2
CFLAGS = -O2
ORIGINAL = helmholtz.o saturation.o flash.o
vpath %.c $(SOLVERS)/original

all: flash flash-float

flash-float: NVCCFLAGS += -DREAL=float
flash flash-float: main.cu $(ORIGINAL)
	$(NVCC) $(NVCCFLAGS) -I$(SOLVERS) $^ -o $@

clean:
	$(RM) flash flash-float $(ORIGINAL)

.PHONY: all clean
