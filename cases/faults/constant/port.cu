__global__ void fall_speed(const double *seconds, double *speed)
{
    speed[threadIdx.x] = 9.80665f * seconds[threadIdx.x]; // <-- the f keeps 7 digits of 16
}
