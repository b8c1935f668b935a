#!/bin/sh
# The console's test needs Chromium. Only root on Debian gets it unasked; elsewhere that test says that it skipped.
set -eu
if ! command -v chromedriver >/dev/null && [ "$(id -u)" = 0 ] && grep -qx ID=debian /etc/os-release; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium chromium-driver fonts-dejavu-core
fi
