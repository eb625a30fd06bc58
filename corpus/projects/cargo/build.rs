//! Compiles the C half as the `cc` crate would, honouring CC and CFLAGS, without depending on it.

use std::{env, process::Command};

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let flags = env::var("CFLAGS").unwrap_or_default();
    let object = format!("{out}/area.o");
    run(Command::new(env::var("CC").unwrap_or("cc".into()))
        .args(flags.split_whitespace())
        .args(["-fPIC", "-c", "src/area.c", "-o", &object]));
    run(Command::new("ar").args(["crs", &format!("{out}/libarea.a"), &object]));
    println!("cargo:rustc-link-search={out}");
    println!("cargo:rustc-link-lib=static=area");
}

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}
