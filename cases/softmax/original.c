#include <math.h>

/* The definition, with no shift by the maximum: double has the range for these logits. */
void softmax(const double *logit, double *probability, int rows, int width)
{
    for (int start = 0; start < rows * width; start += width) {
        double sum = 0;
        for (int k = start; k < start + width; k++)
            sum += probability[k] = exp(logit[k]);
        for (int k = start; k < start + width; k++)
            probability[k] /= sum;
    }
}
