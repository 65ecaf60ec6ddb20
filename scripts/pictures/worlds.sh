# shellcheck shell=bash disable=SC2154
# The pictures of worlds.md. A part of ./make, which sets the variables.

# Usage: sheet PICTURE COLUMNSxROWS SIDE TERRAIN...
sheet() {
    local terrain count=0
    for terrain in "${@:4}"; do
        relief bake hillshade "$terrain" --size "$3x$3" -o "part$((count++)).png"
    done
    keep "$1" "$2" 7
}

relief convert "$pyrenees" --crop 330,330,400,296 --voids fill -o real.r32
relief generate mountains --size 400 --seed 2 --cell 68 -o made.r32
sheet real_and_made 2x1 480 real.r32 made.r32

relief bake hillshade --generate wilds --samples 1000x620 --cell 100 --offset -330,-40 -o part.png
keep wilds 1x1 6

relief generate fbm --size 513 --seed 3 -o noise.r32
methods=(thermal hydraulic droplets rivers natural)
for method in "${methods[@]}"; do
    relief erode noise.r32 --method "$method" -o "$method.r32"
done
sheet erosion 3x2 320 noise.r32 "${methods[@]/%/.r32}"
