/// Makes tests of functions that take a [`Rig`](crate::Rig): one for each agent program, named as in
/// `old_codex::stop_ends_a_reply`.
///
/// A list that begins with `of Codex:` runs against the two versions of Codex only.
#[macro_export]
macro_rules! for_each_cli {
    (of Codex: $($test:ident),* $(,)?) => {
        $crate::for_each_cli!(@ codex Codex $($test)*);
        $crate::for_each_cli!(@ old_codex OldCodex $($test)*);
    };
    ($($test:ident),* $(,)?) => {
        $crate::for_each_cli!(@ claude Claude $($test)*);
        $crate::for_each_cli!(of Codex: $($test),*);
        $crate::for_each_cli!(@ opencode OpenCode $($test)*);
    };
    (@ $module:ident $cli:ident $($test:ident)*) => {
        mod $module {$(
            #[test]
            fn $test() {
                super::$test($crate::Rig::new(env!("CARGO_BIN_EXE_respool"), $crate::Cli::$cli));
            }
        )*}
    };
}
