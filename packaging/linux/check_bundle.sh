#!/bin/sh
# check_bundle.sh ARCHIVE MODEL.gguf [SCREENSHOT.png]
#
# Unpacks the archive as an offline kit and uses it as a person would: unprivileged, with no network
# and no Python on the path. Run as root, to set that up. Needs xvfb, xdotool and imagemagick.
set -eu
if [ "${1:-}" != --inside ]; then
    kit=$(mktemp -d)
    trap 'rm -rf "$kit"' EXIT
    tar -C "$kit" -xf "$1"
    mkdir "$kit/models" "$kit/home" "$kit/bin"
    cp "$2" "$kit/models/"
    cp "$0" "$kit/check.sh"
    cp "$(dirname "$0")"/../smoke_files/* "$kit/home/"
    for tool in Xvfb xkbcomp xdotool import grep sleep kill seq cat; do
        ln -s "$(env which $tool)" "$kit/bin/"
    done
    chmod -R a+rX "$kit"
    chown nobody "$kit/home"
    # A window that never opens would be waited for without end.
    timeout 900 unshare --net setpriv --reuid=nobody --regid=nogroup --clear-groups \
        env -i PATH="$kit/bin" HOME="$kit/home" /bin/sh "$kit/check.sh" --inside "$kit"
    [ -z "${3:-}" ] || cp "$kit/home/window.png" "$3"
    exit
fi

cd "$HOME"
app=$2/hushtable/hushtable

"$app" doctor --json | grep -q '"screened":false'
echo "ok: the kernel is confined"
"$app" run shop.csv --json --code "$(cat statistics.txt)" | grep -qF '"value":[2,1]'
echo "ok: SciPy and scikit-learn run in it"

Xvfb -displayfd 3 -screen 0 1280x900x24 3> display 2> /dev/null &
screen=$!
trap 'kill $screen ${window:-}' EXIT
until grep -q . display; do sleep 0.2; done
DISPLAY=:$(cat display)
export DISPLAY
"$app" shop.csv &
window=$!
xdotool search --sync --onlyvisible --name Hushtable windowfocus sleep 10

# What the window shows is also kept for crash recovery, where it can be read.
ask() {
    xdotool type "$1"
    xdotool key Return
    for _ in $(seq 180); do
        grep -qsF "$2" .local/share/Hushtable/recovery/*/work && echo "ok: $1" && return
        sleep 1
    done
    echo "No right answer to: $1"
    exit 1
}
ask "What are the total units in York?" '"value":5,'
ask "Plot total units by town" '"mark":"bar"'
sleep 2
import -window root window.png
