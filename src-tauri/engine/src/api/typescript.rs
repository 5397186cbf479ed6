//! Generates the window's types, and fails when the committed ones are stale.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::calls;
use crate::model::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated.ts");
const UPDATE: &str = "RESPOOL_UPDATE_TYPES=1 cargo test --lib typescript";

struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only the types that we derive have an output path: the others are TypeScript's own.
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::name(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

fn generate() -> String {
    let config = Config::new().with_large_int("number");
    let mut types = Declarations { config, seen: HashSet::new(), by_name: BTreeMap::new() };
    let mut text = format!("// Generated from the Rust types by: {UPDATE}\n\nexport type Calls = {{\n");
    macro_rules! declare {
        ($($effect:ident $name:literal $owner:ident.$handler:ident($params:ident $(, $cancel:ident)?) -> $result:ident $(, if $fits:ident)?;)*) => {$(
            types.visit::<$params>();
            types.visit::<$result>();
            writeln!(text, "  {:?}: {{ params: {}; result: {} }};", $name, stringify!($params), stringify!($result)).unwrap();
        )*};
    }
    calls!(declare);
    text.push_str("};\n");
    types.visit::<Notification>();
    types.visit::<ApiError>();
    for declaration in types.by_name.values() {
        text.push('\n');
        text.extend(declaration.lines().map(|line| format!("{}\n", line.trim_end())));
    }
    text
}

#[test]
fn the_typescript_types_are_current() {
    let fresh = generate();
    if env::var_os("RESPOOL_UPDATE_TYPES").is_some() {
        fs::write(PATH, &fresh).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == fresh, "ui/src/api/generated.ts is stale. Run: {UPDATE}");
}
