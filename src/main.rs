fn main() {
    std::process::exit(bash_confirm::cli::main())
}

/// musl's own allocator maps and unmaps memory thirty times in one check.
#[cfg(target_env = "musl")]
#[global_allocator]
static HEAP: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;
