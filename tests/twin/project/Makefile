NVCC = nvcc

solver: main.cu device.cu libhalve.a libtriple.so
	$(NVCC) -rdc=true -DFACTOR=5.0f -o $@ main.cu device.cu -L. -lhalve -ltriple -Xlinker -rpath=.

libhalve.a: halve.o unused.o
	$(NVCC) -lib -o $@ $^

libtriple.so: triple.f90
	gfortran -shared -fPIC -o $@ $<
