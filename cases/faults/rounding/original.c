void variance(const float *reading, float *spread, int sensors, int samples)
{
    for (int s = 0; s < sensors; s++, reading += samples) {
        float mean = 0, squares = 0;
        for (int k = 0; k < samples; k++)
            mean += reading[k] / samples;
        for (int k = 0; k < samples; k++)
            squares += (reading[k] - mean) * (reading[k] - mean);
        spread[s] = squares / samples;
    }
}
