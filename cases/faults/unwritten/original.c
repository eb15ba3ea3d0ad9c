void to_kelvin(const float *celsius, float *kelvin, int n)
{
    for (int i = 0; i < n; i++)
        kelvin[i] = celsius[i] + 273.15f;
}
