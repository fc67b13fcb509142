//! The table reader. An input is a list of edits to one of the fixtures, after which all
//! checksums are made good. So the seed is the input with no edits.
#![no_main]

#[path = "../../tests/reliability/fixture.rs"]
mod fixture;
#[path = "../../tests/reliability/forge.rs"]
mod forge;

use std::cell::RefCell;
use std::path::Path;

use fixture::Fixture;
use forge::Forger;

thread_local!(static FORGERS: RefCell<Vec<Forger>> = const { RefCell::new(Vec::new()) });

libfuzzer_sys::fuzz_target!(
    init: {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/data");
        FORGERS.set(Fixture::in_every_format(&fixtures).into_iter().map(Forger::new).collect());
        FORGERS.with_borrow_mut(|forgers| {
            for forger in forgers {
                // This has every file written afresh, which shows that forged files are believed.
                forger.forge(|files| files.iter_mut().for_each(|file| file.start[0] = 0));
                assert_ne!(forger.errors(), 0);
                forger.run_script(&[]);
                assert_eq!(forger.errors(), 0);
                forger.restore();
            }
        });
    },
    |input: &[u8]| {
        let Some((&set, script)) = input.split_first() else { return };
        FORGERS.with_borrow_mut(|forgers| {
            let nth = usize::from(set) % forgers.len();
            let forger = &mut forgers[nth];
            forger.run_script(script);
            forger.errors();
        });
    }
);
