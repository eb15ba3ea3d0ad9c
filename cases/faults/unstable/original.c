void breed(float *population, float growth, int generations, int n)
{
    for (int i = 0; i < n; i++)
        for (int g = 0; g < generations; g++)
            population[i] = growth * (population[i] - population[i] * population[i]);
}
