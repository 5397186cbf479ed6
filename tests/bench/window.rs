//! Times the real window with much in it, beside the same window with little: `scripts/bench window [ROUNDS]`.

#[cfg(target_os = "linux")]
#[path = "../window"]
#[allow(dead_code, reason = "the tests use more of their driver")]
mod driver {
    pub mod controls;
    pub mod desktop;
    pub mod webdriver;
}
#[cfg(target_os = "linux")]
mod lightness;
#[cfg(target_os = "linux")]
mod samples;

fn main() {
    #[cfg(target_os = "linux")]
    lightness::measure();
    #[cfg(not(target_os = "linux"))]
    eprintln!("This benchmark needs WebKitWebDriver, which only Linux has.");
}
