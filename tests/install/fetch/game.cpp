#include <relief/relief.h>

#include <cstdio>

int main()
{
    float heights[] = {0, 0, 4, 4};
    relief_field field = {2, 2, 10, 10, heights, {}, nullptr};
    std::printf("%g m\n", relief_field_height(&field, 5, 5));
}
