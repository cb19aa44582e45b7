fn main() -> std::process::ExitCode {
    bash_confirm::cli::main()
}
