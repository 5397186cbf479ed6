//! Which state to try next, from the verdicts so far.

use std::ops::RangeInclusive;

use crate::model::{BisectOutcome, Verdict};

#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    Try(usize),
    /// With the states that it is about.
    End(BisectOutcome, RangeInclusive<usize>),
}

/// The verdict of each state that was tried, oldest first. There is at least one state.
pub struct Search(pub Vec<Option<Verdict>>);

impl Search {
    /// The newest is tried first, then the oldest, and then the middle of what lies between passing and failing.
    pub fn next(&self) -> Next {
        let Some(newest) = self.0.iter().rposition(|verdict| *verdict != Some(Verdict::Skipped)) else {
            return Next::End(BisectOutcome::AllSkipped, self.0.len() - 1..=self.0.len() - 1);
        };
        let (first, bad) = match (self.0[newest], self.range()) {
            (Some(_), Some(range)) => range,
            (Some(_), None) => return Next::End(BisectOutcome::PassesNow, newest..=newest),
            (None, _) => return Next::Try(newest),
        };
        let middle = if self.0[0].is_none() { 0 } else { (first + bad.saturating_sub(1)) / 2 };
        match (first..bad).filter(|&state| self.0[state].is_none()).min_by_key(|state| state.abs_diff(middle)) {
            Some(state) => Next::Try(state),
            None if bad == 0 => Next::End(BisectOutcome::FailedBefore, 0..=0),
            None if first == bad => Next::End(BisectOutcome::Found, bad..=bad),
            None => Next::End(BisectOutcome::Among, first..=bad),
        }
    }

    /// The oldest and the newest state that can be the first bad one, once one has failed.
    fn range(&self) -> Option<(usize, usize)> {
        let bad = self.0.iter().position(|verdict| *verdict == Some(Verdict::Fails))?;
        let good = self.0[..bad].iter().rposition(|verdict| *verdict == Some(Verdict::Passes));
        Some((good.map_or(0, |good| good + 1), bad))
    }

    /// A state between two with the same verdict is taken to have it too.
    pub fn verdicts(&self) -> impl Iterator<Item = Option<Verdict>> {
        let reach = |verdict| {
            let is_it = |other: &Option<Verdict>| *other == Some(verdict);
            Some((self.0.iter().position(is_it)?..=self.0.iter().rposition(is_it)?, verdict))
        };
        let known = [reach(Verdict::Passes), reach(Verdict::Fails)];
        self.0.iter().enumerate().map(move |(state, tried)| {
            tried.or_else(|| {
                known.iter().flatten().find(|(range, _)| range.contains(&state)).map(|(_, verdict)| *verdict)
            })
        })
    }

    /// At most, if none is skipped.
    pub fn runs_left(&self) -> u32 {
        if matches!(self.next(), Next::End(..)) {
            return 0;
        }
        let (first, bad) = self.range().unwrap_or((0, self.0.len() - 1));
        let ends = u32::from(self.range().is_none()) + u32::from(bad > 0 && self.0[0].is_none());
        let untried = self.0[first.max(1).min(bad)..bad].iter().filter(|verdict| verdict.is_none()).count();
        ends + (untried + 1).next_power_of_two().ilog2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(truth: &[Verdict]) -> (Next, u32) {
        let (mut search, mut runs) = (Search(vec![None; truth.len()]), 0);
        let promised = search.runs_left();
        while let Next::Try(state) = search.next() {
            assert!(search.0[state].replace(truth[state]).is_none(), "a state was tried twice");
            runs += 1;
            assert!(truth.contains(&Verdict::Skipped) || runs + search.runs_left() <= promised, "{truth:?}");
        }
        (search.next(), runs)
    }

    #[test]
    fn the_first_bad_state_is_found_within_the_promised_runs() {
        for states in 2..70_usize {
            for bad in 1..states {
                let (end, runs) = search(&[vec![Verdict::Passes; bad], vec![Verdict::Fails; states - bad]].concat());
                assert_eq!(end, Next::End(BisectOutcome::Found, bad..=bad));
                assert!(runs <= states.next_power_of_two().ilog2() + 2);
            }
        }
    }

    #[test]
    fn skipped_states_are_stepped_round_or_named() {
        use BisectOutcome::*;
        use Verdict::{Fails as F, Passes as P, Skipped as S};
        for (truth, outcome, states) in [
            (&[P, P, S, S, P, F, F][..], Found, 5..=5),
            (&[S, P, F, S], Found, 2..=2),
            (&[P, S, S, F, F], Among, 1..=3),
            (&[S, F, F], Among, 0..=1),
            (&[F, P, F], FailedBefore, 0..=0),
            (&[F], FailedBefore, 0..=0),
            (&[F, P, S], PassesNow, 1..=1),
            (&[S, S], AllSkipped, 1..=1),
        ] {
            assert_eq!(search(truth).0, Next::End(outcome, states), "{truth:?}");
        }
    }
}
