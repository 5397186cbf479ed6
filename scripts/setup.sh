# shellcheck shell=bash
# Sourced by the other scripts. Installs what is missing, or prints the command that would and exits.
# Everything is said on stderr and stdin is left unread, since both belong to `respool serve`.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
rust_version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
node_series=24
cache=${XDG_CACHE_HOME:-$HOME/.cache}/respool
node_home=$cache/node-$node_series
nextest_version=0.9.143
nextest_home=$cache/nextest

say() {
  printf '==> %s\n' "$*" >&2
}

# give_up CAUSE COMMAND
give_up() {
  printf '\n%s Run this, then try again:\n\n  %s\n\n' "$1" "$2" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# at_least VERSION MINIMUM
at_least() {
  printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet
}

download() {
  curl --fail --silent --show-error --location --connect-timeout 20 "$1"
}

# prepare build|test
prepare() {
  local packages=(build-essential ca-certificates curl git libdbus-1-dev libwebkit2gtk-4.1-dev pkg-config)
  if [[ $1 == test ]]; then
    packages+=(dbus-x11 desktop-file-utils exfat-fuse exfatprogs fonts-dejavu-core git-lfs iproute2 mount rpm util-linux)
    packages+=(dbus fish gh openssh-client openssh-server webkit2gtk-driver xclip xdotool xvfb zsh)
    packages+=(htop vim)
  fi
  need_packages "${packages[@]}"
  need_rust
  need_node
} </dev/null >&2

need_packages() {
  if ! has apt-get || ! has dpkg-query; then
    say "This is not Debian or Ubuntu. Taking it that the equivalents of these are installed: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed' | tr -s ', ' '\n')
  for package; do
    grep --quiet --line-regexp --fixed-strings "$package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local install="apt-get install -y --no-install-recommends ${missing[*]}"
  local by_hand="sudo apt-get update && sudo $install"
  has sudo || by_hand="su -c 'apt-get update && $install'"
  say "Installing system packages: ${missing[*]}"
  if ((EUID == 0)); then
    by_hand="apt-get update && $install"
  elif has sudo && { sudo -n true 2>/dev/null || { [[ -t 2 ]] && sudo -v; }; }; then
    as_root=(sudo)
  else
    give_up "Installing them takes root." "$by_hand"
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" || give_up "They could not be installed." "$by_hand"
}

rust_is_ready() {
  local version
  version=$(RUSTUP_AUTO_INSTALL=0 rustc --version 2>/dev/null) && has cargo && at_least "${version#rustc }" "$rust_version"
}

# Leaves the user's default toolchain and shell profile as they are.
need_rust() {
  rust_is_ready && return
  export PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  rust_is_ready && return
  if ! has rustup; then
    say "Installing rustup and Rust $rust_version"
    download https://sh.rustup.rs | sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$rust_version" ||
      give_up "Rust could not be installed." "curl -fsSL https://sh.rustup.rs | sh"
  fi
  export RUSTUP_TOOLCHAIN=$rust_version
  rust_is_ready && return
  say "Installing Rust $rust_version"
  local install=(rustup toolchain install "$rust_version" --profile minimal)
  "${install[@]}" && rust_is_ready && return
  give_up "Respool needs Rust $rust_version or newer." "${install[*]}"
}

need_rust_linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  local install=(rustup component add rustfmt clippy ${RUSTUP_TOOLCHAIN:+--toolchain "$RUSTUP_TOOLCHAIN"})
  "${install[@]}" || give_up "rustfmt and clippy could not be installed." "${install[*]}"
}

nextest_is_ready() {
  local version
  read -r _ version _ < <(cargo-nextest --version 2>/dev/null) && at_least "$version" "$nextest_version"
}

# Built into the user's cache, for Respool alone. It only starts other programs, so it need not be optimised.
need_nextest() {
  nextest_is_ready && return
  export PATH=$nextest_home/bin:$PATH
  hash -r
  nextest_is_ready && return
  say "Building cargo-nextest $nextest_version into $nextest_home, which takes some minutes"
  local install=(cargo install cargo-nextest --version "$nextest_version" --locked --debug --root "$nextest_home")
  install+=(--no-default-features --features default-no-update)
  CARGO_PROFILE_DEV_DEBUG=false "${install[@]}" </dev/null >&2 && hash -r && nextest_is_ready && return
  give_up "The tests need cargo-nextest $nextest_version or newer, and it could not be built." "${install[*]}"
}

# Vite takes 20.19 and later of series 20, and anything from 22.12 on.
node_is_ready() {
  local version
  version=$(node --version 2>/dev/null) && has npm || return
  at_least "$version" v22.12 || { [[ $version == v20.* ]] && at_least "$version" v20.19; }
}

# The Node of Debian 12 and Ubuntu 24.04 is too old, so an official build goes into the user's cache, for Respool alone.
need_node() {
  node_is_ready && return
  export PATH=$node_home/bin:$PATH
  node_is_ready && return
  say "Installing Node $node_series into $node_home"
  install_node && hash -r && node_is_ready && return
  give_up "Respool needs Node 20.19 or newer with npm, and could not download it." "nvm install $node_series  # or see https://nodejs.org/en/download"
}

install_node() (
  processor=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  releases=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v$node_series.x
  mkdir -p "${node_home%/*}" && staging=$(mktemp -d "$node_home.XXXXXX") && cd "$staging" || exit
  trap 'rm -rf "$staging"' EXIT
  download "$releases/SHASUMS256.txt" | grep -e "-linux-$processor\.tar\.gz$" >checksum &&
    read -r _ archive <checksum &&
    download "$releases/$archive" >"$archive" &&
    sha256sum --check --quiet checksum &&
    tar --extract --no-same-owner --file "$archive" &&
    rm -rf "$node_home" &&
    mv "${archive%.tar.gz}" "$node_home"
)

# need_npm_packages FOLDER [NPM-COMMAND...]
# Installs a folder's npm packages, unless its lock file is the one that they were installed from.
need_npm_packages() {
  local lock=$root/$1/package-lock.json installed=$root/$1/node_modules/.installed-lock.json
  cmp --quiet "$lock" "$installed" && return
  say "Installing the npm packages of $1"
  local command=("${@:2}")
  local install=(npm "${command[@]:-ci}" --prefix "$root/$1" --include=dev --no-audit --no-fund)
  "${install[@]}" </dev/null >&2 || give_up "They could not be installed." "${install[*]}"
  cp "$lock" "$installed"
}
