//! Timings in pairs, and the table of their ratios.

/// The seconds that Respool and its yardstick took, by what was measured.
#[derive(Default)]
pub struct Samples(Vec<(String, Vec<f64>, Vec<f64>)>);

impl Samples {
    pub fn add(&mut self, what: &str, ours: f64, theirs: f64) {
        if !self.0.iter().any(|(name, ..)| name == what) {
            self.0.push((what.to_owned(), Vec::new(), Vec::new()));
        }
        for (_, all_ours, all_theirs) in self.0.iter_mut().filter(|(name, ..)| name == what) {
            all_ours.push(ours);
            all_theirs.push(theirs);
        }
    }

    pub fn print_medians(self) {
        let median = |mut seconds: Vec<f64>| {
            seconds.sort_by(f64::total_cmp);
            seconds[seconds.len() / 2] * 1000.0
        };
        println!("{:46}{:>12}{:>12}{:>8}", "", "Respool", "yardstick", "ratio");
        for (what, ours, theirs) in self.0 {
            let (ours, theirs) = (median(ours), median(theirs));
            println!("{what:46}{ours:9.1} ms{theirs:9.1} ms{:8.3}", ours / theirs);
        }
    }
}
