#!/bin/sh
# Lists every ingredient of every recipe, once each.
cd "$(dirname "$0")" || exit 1
echo "Shopping list"
grep -h '^- ' recipes/*.md | sort -u
