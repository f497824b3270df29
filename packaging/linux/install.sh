#!/bin/sh
# Installs the desktop build for one user. With --remove, it takes it away again, and leaves projects and settings.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
program=$HOME/.local/lib/fieldmark
link=$HOME/.local/bin/fieldmark
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fieldmark.desktop
kind=$data/mime/packages/fieldmark.xml
icon=$data/icons/hicolor/scalable/apps/fieldmark.svg

tell_the_desktop() {
    update-mime-database "$data/mime" 2>/dev/null || true
    update-desktop-database "$data/applications" 2>/dev/null || true
    touch -c "$data/icons/hicolor"
}

copy_program() {
    # An installation that works is only given up for a whole copy.
    rm -rf "$program.new"
    cp -RP "$here" "$program.new" || { rm -rf "$program.new"; exit 1; }
    rm -rf "$program"
    mv "$program.new" "$program"
}

write_entry() {
    # A desktop entry escapes an argument once for its quotes, and once more as a string.
    quoted=$(printf '%s' "$program/fieldmark" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    # Where no desktop is known, xdg-open does not understand quotes. So they stand only where they must.
    case $program in *[!A-Za-z0-9/._-]*) quoted="\"$quoted\"" ;; esac
    { grep -v '^Exec=' "$program/desktop/fieldmark.desktop"; printf 'Exec=%s %%f\n' "$quoted"; } >"$entry"
}

install() {
    if [ ! -x "$here/fieldmark" ] || [ ! -d "$here/_internal" ]; then
        echo "There is no Fieldmark in $here. Unpack the whole download, and run the install.sh in it." >&2
        exit 1
    fi
    for file in "$program" "$link" "$entry" "$kind" "$icon"; do mkdir -p "$(dirname "$file")"; done
    [ "$here" -ef "$program" ] || copy_program
    write_entry
    cp "$program/desktop/fieldmark.xml" "$kind"
    cp "$program/desktop/fieldmark.svg" "$icon"
    # A `fieldmark` that pip has put there stays.
    [ -e "$link" ] || ln -sf "$program/fieldmark" "$link"
    tell_the_desktop
    echo "Fieldmark is among your applications, and opens .fieldmark files. It lies in $program."
}

remove() {
    [ "$(readlink "$link")" != "$program/fieldmark" ] || rm "$link"
    rm -rf "$program" "$entry" "$kind" "$icon"
    tell_the_desktop
    echo "Fieldmark is removed. Your projects and settings are kept."
}

case "$*" in
    "") install ;;
    --remove) remove ;;
    *) echo "Usage: install.sh [--remove]" >&2; exit 2 ;;
esac
