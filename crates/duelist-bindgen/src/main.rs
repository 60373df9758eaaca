//! `duelist-bindgen MODULE FOLDER` does what the `wasm-bindgen` program would, which takes far longer to build.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: duelist-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
