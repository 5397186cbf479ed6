//! Measures the real window: `scripts/bench window [ROUNDS]` and `scripts/bench link [ROUNDS]`.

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
mod link;
#[cfg(target_os = "linux")]
mod samples;
#[cfg(target_os = "linux")]
mod usage;

fn main() {
    #[cfg(target_os = "linux")]
    {
        let rounds = std::env::args().skip(1).find_map(|argument| argument.parse().ok()).unwrap_or(7);
        let measure =
            if std::env::args().any(|argument| argument == "link") { link::measure } else { lightness::measure };
        measure(rounds);
    }
    #[cfg(not(target_os = "linux"))]
    eprintln!("This benchmark needs WebKitWebDriver, which only Linux has.");
}
