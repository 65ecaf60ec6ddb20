// The sRGB curve both ways, from 0 to 1, as polynomials that vectorize and are so close that 8 bits
// survive the round trip. This is C and GLSL: see srgb.h.

FORMULA float relief_to_linear(float c)
{
    float curve =
        0.00114495F + c * (0.0264424F + c * (0.5698897F + c * (0.511525F - c * 0.1090021F)));
    return c < 0.04045F ? c * (1.0F / 12.92F) : curve;
}

FORMULA float relief_to_srgb(float linear)
{
    float s = sqrtf(linear);
    float curve =
        -0.0396481F +
        s * (1.512465F + s * (-1.3868553F + s * (2.0261489F + s * (-1.6480843F + s * 0.5368321F))));
    return linear < 0.0031308F ? linear * 12.92F : curve;
}
