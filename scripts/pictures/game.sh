# shellcheck shell=bash disable=SC2154
# The picture of games.md. A part of ./make, which sets the variables.

mkfifo game_display
Xvfb -displayfd 1 -screen 0 960x540x24 -nolisten tcp -noreset >game_display &
read -r number <game_display

# Each look at the screen that is not black replaces the last, until the game has ended.
unless_black=blackframe=0,metadata=select:lavfi.blackframe.pblack:50:less
ffmpeg -nostdin -v error -y -f x11grab -draw_mouse 0 -framerate 2 -i ":$number" \
    -vf "$unless_black" -vsync vfr -update 1 -q:v 3 "$images/game.jpg" &
DISPLAY=:$number "$root/build/examples/game" 26 high
kill -INT $!
wait $! || true
