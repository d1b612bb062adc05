# shellcheck shell=bash
# What the scripts share. Sourcing this file moves to the root of the sources.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# Prints the Debian packages of the given groups that this machine lacks. It looks for what each
# package provides, so it works on any system.
missing_packages() {
    local group package kind what
    while read -r group package kind what; do
        [[ " $* " == *" $group "* ]] || continue
        case $kind in
        command) command -v "$what" ;;
        library) pkg-config --exists "$what" ;;
        header) echo "#include <$what>" | "${CC:-cc}" -E - ;;
        font) [[ -n $(fc-list "$what") ]] ;;
        clang) echo 'int main(void) { return 0; }' | clang "$what" -x c -o /dev/null - ;;
        esac >/dev/null 2>&1 || echo "$package"
    done <tools/setup/packages.txt
}

# need GROUP...: installs what is missing with apt, or names it and fails.
need() {
    local package missing=() as_root=(env)
    while read -r package; do missing+=("$package"); done < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install these, or your system's equivalents of them: ${missing[*]}" >&2
        return 1
    fi
    if (($(id -u) != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One broken source should not stop an install that the others can serve.
    "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists as they are" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# build FOLDER [MESON OPTION...]
build() {
    local folder=$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$folder" "$@"
    elif (($# > 0)); then
        meson configure "$folder" "$@"
    fi
    meson compile -C "$folder"
}

show_and_run() {
    printf '\n$ %s\n' "$*"
    "$@"
}
