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
        println!("{:46}{:>12}{:>12}{:>8}", "", "Respool", "yardstick", "ratio");
        for (what, ours, theirs) in self.0 {
            let (ours, theirs) = (median(ours) * 1000.0, median(theirs) * 1000.0);
            println!("{what:46}{ours:9.1} ms{theirs:9.1} ms{:8.3}", ours / theirs);
        }
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
