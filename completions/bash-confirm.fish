# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_bash_confirm_global_optspecs
    string join \n cwd= root= profile= session= shell= config= whitelist= trust-project h/help V/version
end

function __fish_bash_confirm_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_bash_confirm_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_bash_confirm_using_subcommand
    set -l cmd (__fish_bash_confirm_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -s V -l version -d 'Print version'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "check" -d 'Decide whether a command may run, asking a person if need be'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "run" -d 'Check a command, then run it; a refusal exits 126'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "explain" -d 'Show each part of a command, its effects, and what decides them'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "undo" -d 'Put back what a command destroyed'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "approve" -d 'Answer, in this terminal, the checks that have none'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "install" -d 'Put the gate in front of coding agents'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "uninstall" -d 'Take the gate away from coding agents'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "hook" -d 'Answer an agent\'s hook; `install` sets this up'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "init" -d 'Set everything up: a profile, your agents\' rules, and their hooks'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "replay" -d 'Show what the gate would have said in your past sessions'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "import" -d 'Turn your agents\' permission rules into the gate\'s'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "profile" -d 'Show the profile in force, or set it'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "whitelist" -d 'List and change the commands that are always accepted'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "trust" -d 'Accept this project\'s settings and whitelist, and show what has changed in them'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "untrust" -d 'Withdraw trust from this project\'s settings and whitelist'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "session" -d 'Show and change what is allowed for a session'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "log" -d 'Show past decisions'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "suggest" -d 'Propose the rules that would have saved the most questions'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "suggest-generalize" -d 'Have a model propose patterns in place of exact whitelist entries'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "auto-accept" -d 'Show, change or try the model that may approve commands in a person\'s place'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "debug" -d 'Show the settings in force, where each comes from, and anything wrong'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "test-notify" -d 'Send a Telegram message now, to check the settings'
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "enter"
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "telegram-worker"
complete -c bash-confirm -n "__fish_bash_confirm_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l evidence -d 'Recent requests and tool results as JSON, for the rm guard\'s model' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l fail-on -d 'Lint a script: ask nobody, list the findings, and fail from this verdict on' -r -f -a "ask\t'Fail on what needs a person, too'
block\t'Fail only on what is forbidden'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l print -d 'Print the command whenever it may run, edited or not, and exit 0'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l json -d 'Print the answer as one JSON object'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l no-prompt -d 'Ask nobody: block what needs a person'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l stdin -d 'Read the command from standard input'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -l argv -d 'The arguments are a program and its arguments, and not shell text'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -s c -d 'Run this shell text, as make asks of its SHELL' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l file -d 'Run the shell text in this file, as a CI step asks of its shell' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l confine -d 'Have the kernel hold the command to the effects that were allowed (Linux)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l no-prompt -d 'Ask nobody: refuse what needs a person'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -s e -l errexit -d 'Stop shell text at the first command that fails, as `bash -e -o pipefail` does'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l argv -d 'Even a single argument is a program, and not shell text'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -l stdin -d 'Read the shell text from standard input'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l stdin -d 'Read the command from standard input'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -l argv -d 'The arguments are a program and its arguments, and not shell text'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l path -d 'Only this file or folder; can be repeated' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -l pick -d 'Choose the checkpoint from a list'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -s y -l yes -d 'Do not ask first'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -a "list" -d 'Show this project\'s checkpoints, the newest first'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -a "show" -d 'Show what putting a checkpoint back would change, as a diff'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -a "prune" -d 'Remove the checkpoints that are past the caps, and those that are named'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and not __fish_seen_subcommand_from list show prune help" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -s n -l limit -d 'Show this many; 0 shows all' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l all -d 'Those of every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l json -d 'Print a JSON line for each'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l path -d 'Only this file or folder; can be repeated' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l all -d 'Remove every checkpoint, of every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from help" -f -a "list" -d 'Show this project\'s checkpoints, the newest first'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from help" -f -a "show" -d 'Show what putting a checkpoint back would change, as a diff'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from help" -f -a "prune" -d 'Remove the checkpoints that are past the caps, and those that are named'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand undo; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand approve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l project -d 'Write to this project\'s settings, and not to your own'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -l dry-run -d 'Show what would change, and change nothing'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l project -d 'Write to this project\'s settings, and not to your own'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -l dry-run -d 'Show what would change, and change nothing'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand uninstall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l deadline -d 'Deny after this long. Keep it below the agent\'s own time-out for the hook' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -l listen -d 'The event needs no verdict, so say nothing if anything goes wrong'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -s y -l yes -d 'Ask nothing, and take the recommended answers'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -l project -d 'Write to this project\'s settings, and not to your own'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -l json -d 'Print one JSON object, with every dangerous command'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand replay" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l dry-run -d 'Show what would change, and change nothing'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -s y -l yes -d 'Do not ask'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -l remove -d 'Take out what was imported'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand import" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l show -d 'Print what the profile allows, as rules, and change nothing'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -l project -d 'Write to this project\'s settings, and not to your own'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand profile" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "list" -d 'Show the entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "add" -d 'Always accept exactly this command'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "add-pattern" -d 'Always accept the commands that match this regular expression'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "suggest-generalize" -d 'Have a model propose patterns in place of exact entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "remove" -d 'Remove the entries with exactly this value'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "clear" -d 'Remove all entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "path" -d 'Show where the file is'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and not __fish_seen_subcommand_from list add add-pattern suggest-generalize remove clear path help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l note -d 'Why it is there' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l note -d 'Why it is there' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from add-pattern" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from suggest-generalize" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from clear" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -l private -d 'Use your own whitelist for this repository, which is kept outside it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from path" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "list" -d 'Show the entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "add" -d 'Always accept exactly this command'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "add-pattern" -d 'Always accept the commands that match this regular expression'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "suggest-generalize" -d 'Have a model propose patterns in place of exact entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "remove" -d 'Remove the entries with exactly this value'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "clear" -d 'Remove all entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "path" -d 'Show where the file is'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand whitelist; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -l yes -d 'Accept the changes without being asked'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand trust" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand untrust" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "list" -d 'Show the sessions that were active lately'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "status" -d 'Show what is allowed for a session, and what happened in it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "revoke" -d 'Take back one approval, by its number in `session status`'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "reset" -d 'Forget a session\'s approvals, and ask again'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "off" -d 'Stop the questions for a session. Blocks, ask rules and tamper still hold'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "on" -d 'Ask again'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and not __fish_seen_subcommand_from list status revoke reset off on help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from revoke" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from reset" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l effect -d 'Only the questions about this effect' -r -f -a "read\t''
write\t''
run\t''
unknown\t''
network\t''
publish\t''
force-push\t''
destroy\t''
secret\t''
system\t''
opaque\t''
tamper\t''
disaster\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from off" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from on" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "list" -d 'Show the sessions that were active lately'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "status" -d 'Show what is allowed for a session, and what happened in it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "revoke" -d 'Take back one approval, by its number in `session status`'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "reset" -d 'Forget a session\'s approvals, and ask again'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "off" -d 'Stop the questions for a session. Blocks, ask rules and tamper still hold'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "on" -d 'Ask again'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -s n -l limit -d 'Show this many of the latest; 0 shows all' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l outcome -d 'Only those with this outcome' -r -f -a "allowed\t''
blocked\t''
edited\t''
deferred\t''
approved\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l effect -d 'Only those with this effect' -r -f -a "read\t''
write\t''
run\t''
unknown\t''
network\t''
publish\t''
force-push\t''
destroy\t''
secret\t''
system\t''
opaque\t''
tamper\t''
disaster\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l since -d 'Only those within this time, such as 2h or 7d' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l asked -d 'Only those that needed a person'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l here -d 'Only those from this project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l json -d 'Print the stored JSON lines'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -l stats -d 'Show how many questions were saved, and what asks most'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand log" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l global -d 'Learn from every project, and add the rules to your own settings'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l private -d 'Keep the rules for yourself and this repository, outside its checkout'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -l no-prompt -d 'Only show them'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -l global -d 'Use your own whitelist, which holds in every project'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand suggest-generalize" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -f -a "status" -d 'Show whether it is on, and with which model; the default'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -f -a "session" -d 'Turn it on or off for this session'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -f -a "strictness" -d 'Set how much the model may approve in this session'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -f -a "test" -d 'Show what the model makes of a command, even while auto-accept is off. Nothing is run'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and not __fish_seen_subcommand_from status session strictness test help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from session" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from strictness" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from test" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from help" -f -a "status" -d 'Show whether it is on, and with which model; the default'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from help" -f -a "session" -d 'Turn it on or off for this session'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from help" -f -a "strictness" -d 'Set how much the model may approve in this session'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from help" -f -a "test" -d 'Show what the model makes of a command, even while auto-accept is off. Nothing is run'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand auto-accept; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand debug" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand test-notify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l ticket -d 'Without it, the ticket is found by the session and the command' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l guard -d 'Tells the shell that it has been started again' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand enter" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l cwd -d 'Where the command will run' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l root -d 'The project\'s root [env: BASH_CONFIRM_ROOT]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l profile -d 'Use this profile [env: BASH_CONFIRM_PROFILE]' -r -f -a "manual\t'Ask about everything'
read-only\t'Allow reading'
developer\t'Also allow edits in the project, builds, tests and scripts'
autopilot\t'As developer, and all else that stays on this machine and can be undone'
guard\t'As developer, and programs that the catalog lacks'"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l session -d 'The session that approvals belong to, in place of the terminal\'s own [env: BASH_CONFIRM_SESSION]' -r
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l shell -d 'The language that the command is written in' -r -f -a "bash\t''
zsh\t''
powershell\t''"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l config -d 'Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l whitelist -d 'Read this file in place of the global whitelist' -r -F
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -l trust-project -d 'Apply the project\'s files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand telegram-worker" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "check" -d 'Decide whether a command may run, asking a person if need be'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "run" -d 'Check a command, then run it; a refusal exits 126'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "explain" -d 'Show each part of a command, its effects, and what decides them'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "undo" -d 'Put back what a command destroyed'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "approve" -d 'Answer, in this terminal, the checks that have none'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "install" -d 'Put the gate in front of coding agents'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "uninstall" -d 'Take the gate away from coding agents'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "hook" -d 'Answer an agent\'s hook; `install` sets this up'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "init" -d 'Set everything up: a profile, your agents\' rules, and their hooks'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "replay" -d 'Show what the gate would have said in your past sessions'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "import" -d 'Turn your agents\' permission rules into the gate\'s'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "profile" -d 'Show the profile in force, or set it'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "whitelist" -d 'List and change the commands that are always accepted'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "trust" -d 'Accept this project\'s settings and whitelist, and show what has changed in them'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "untrust" -d 'Withdraw trust from this project\'s settings and whitelist'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "session" -d 'Show and change what is allowed for a session'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "log" -d 'Show past decisions'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "suggest" -d 'Propose the rules that would have saved the most questions'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "suggest-generalize" -d 'Have a model propose patterns in place of exact whitelist entries'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "auto-accept" -d 'Show, change or try the model that may approve commands in a person\'s place'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "debug" -d 'Show the settings in force, where each comes from, and anything wrong'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "test-notify" -d 'Send a Telegram message now, to check the settings'
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "enter"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "telegram-worker"
complete -c bash-confirm -n "__fish_bash_confirm_using_subcommand help; and not __fish_seen_subcommand_from check run explain undo approve install uninstall hook init replay import profile whitelist trust untrust session log suggest suggest-generalize auto-accept debug test-notify enter telegram-worker help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
