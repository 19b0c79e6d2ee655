//! The `lazuli` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lazuli_cli::main(lazuli_cli::Invoked::Directly)
}
