# Reads a JSON array of lines from standard input, and prints how PowerShell parses each: its words
# and operators in the notation of tests/it/powershell.rs, or null for an error. Nothing is run.
using namespace System.Management.Automation.Language

function Read-Value($ast) {
    if ($ast -is [ArrayLiteralAst]) { return @($ast.Elements | ForEach-Object { Read-Value $_ }) -join ' , ' }
    if ($ast -is [StringConstantExpressionAst]) {
        $bare = $ast.StringConstantType -eq 'BareWord' -and $ast.Extent.Text -notmatch '[''"]'
        return $(if ($bare) { 'bare ' } else { 'quoted ' }) + $ast.Value
    }
    if ($ast -is [ConstantExpressionAst]) { return 'bare ' + $ast.Extent.Text }
    if ($ast -is [VariableExpressionAst] -and $ast.Extent.Text -eq '$null') { return 'quoted /dev/null' }
    'other'
}

function Read-Statement($ast) {
    if ($ast -is [PipelineChainAst] -and -not $ast.Background) {
        Read-Statement $ast.LhsPipelineChain
        if ($ast.Operator -eq 'AndAnd') { '&&' } else { '||' }
        return Read-Statement $ast.RhsPipeline
    }
    if ($ast -isnot [PipelineAst] -or $ast.Background) { return 'other' }
    foreach ($command in $ast.PipelineElements) {
        if ($command -isnot [CommandAst] -or $command.InvocationOperator -ne 'Unknown') { return 'other' }
        if ($command -ne $ast.PipelineElements[0]) { '|' }
        foreach ($element in $command.CommandElements) {
            if ($element -isnot [CommandParameterAst]) { Read-Value $element; continue }
            'parameter ' + $element.ErrorPosition.Text
            if ($element.Argument) { Read-Value $element.Argument }
        }
        foreach ($redirect in $command.Redirections) {
            $stream = [Math]::Max(1, [int]$redirect.FromStream)
            if ($redirect -is [MergingRedirectionAst]) { "$stream>& bare 1"; continue }
            "$stream$(if ($redirect.Append) { '>>' } else { '>' }) $(Read-Value $redirect.Location)"
        }
    }
}

foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $script = [Parser]::ParseInput($line, [ref]$null, [ref]$errors)
    $words = @(
        if ($script.UsingStatements -or $script.ScriptRequirements -or -not $script.EndBlock.Unnamed) { 'other' }
        foreach ($statement in $script.EndBlock.Statements) { Read-Statement $statement; ';' }
    )
    ConvertTo-Json -Compress -EscapeHandling EscapeNonAscii @($line, $(if ($errors) { $null } else { , $words }))
}
