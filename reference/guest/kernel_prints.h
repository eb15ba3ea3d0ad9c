/* reference/guest/kernel_prints.h: the numbers that kernels print, among the readings. */
#pragma once

void ug_read_kernel_prints(void);
