/* Completes the part of newlib's mathematics that build-libraries takes. */
double __ieee754_sqrt(double x)
{
    return __builtin_sqrt(x);
}

float __ieee754_sqrtf(float x)
{
    return __builtin_sqrtf(x);
}

double __ieee754_exp(double x)
{
    return __builtin_exp(x);
}

float __ieee754_expf(float x)
{
    return __builtin_expf(x);
}

double __ieee754_log(double x)
{
    return __builtin_log(x);
}

float __ieee754_logf(float x)
{
    return __builtin_logf(x);
}

/* As glibc has it. newlib's rounds twice. */
float hypotf(float x, float y)
{
    return (float)__builtin_sqrt((double)x * x + (double)y * y);
}
