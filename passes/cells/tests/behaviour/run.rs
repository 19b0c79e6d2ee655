//! Running a batch of programs in one process. Each gives what it printed, and how it ended.

use std::fs;
use std::process::Command;

const END: &str = "-- end --";

fn output_of(command: &mut Command) -> Vec<String> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_terminator(END).map(str::to_owned).collect()
}

pub fn rust(programs: &[String]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        fs::write(folder.path().join(format!("p{index}.rs")), program).unwrap();
        modules += &format!("mod p{index};");
        calls += &format!("p{index}::main as fn(),");
    }
    let main = format!(
        r#"#![allow(warnings, arithmetic_overflow, unconditional_panic)] {modules}
        fn main() {{
            std::panic::set_hook(Box::new(|panic| match panic.payload_as_str() {{
                Some(text) if text.starts_with("assertion") => println!("assertion on line {{}}", panic.location().unwrap().line()),
                _ => println!("another panic"),
            }}));
            for main in [{calls}] {{
                std::panic::catch_unwind(main).map(|()| println!("finished"));
                print!("{END}");
            }}
        }}"#
    );
    fs::write(folder.path().join("main.rs"), main).unwrap();
    output_of(Command::new("rustc").current_dir(&folder).args(["--edition=2024", "main.rs"]));
    output_of(&mut Command::new(folder.path().join("main")))
}

pub fn scala(programs: &[String]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (mut objects, mut calls) = (String::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        objects += &format!("object P{index} {{\n{program}\n}}\n");
        calls.push(format!("() => P{index}.Main.main(Array[String]())"));
    }
    let script = format!(
        r#"{objects}
        val Line = "assertion failed: line ([0-9]+).*".r
        for (main <- List[() => Unit]({})) {{
          try {{ main(); println("finished") }} catch {{
            case failure: Throwable => String.valueOf(failure.getMessage) match {{
              case Line(line) => println("assertion on line " + line)
              case _ => println("another panic")
            }}
          }}
          print("{END}")
        }}"#,
        calls.join(", ")
    );
    fs::write(folder.path().join("batch.scala"), script).unwrap();
    let options = "-Xmx2g -Xss16m -Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1";
    output_of(Command::new("scala").current_dir(&folder).env("JAVA_OPTS", options).args([
        "-nc",
        "-nowarn",
        "batch.scala",
    ]))
}
