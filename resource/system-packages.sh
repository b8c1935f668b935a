#!/bin/sh
# Installs what pip cannot, or prints the command that does.
set -eu
python=${PYTHON:-python3}
missing=""
command -v g++ >/dev/null || missing="$missing g++"
"$python" -c "import ensurepip" 2>/dev/null || missing="$missing python3-venv"
[ -f "$("$python" -c "import sysconfig; print(sysconfig.get_path('include'))")/Python.h" ] || missing="$missing python3-dev"
for library in libEGL.so.1 libOpenGL.so.0 libGL.so.1; do
  if ! /sbin/ldconfig -p | grep -q "$library"; then
    missing="$missing libegl1 libgl1 libopengl0 libgl1-mesa-dri"
    break
  fi
done
[ -n "$missing" ] || exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
else
  echo "System packages are missing. Install them with: sudo apt install$missing" >&2
  exit 2
fi
