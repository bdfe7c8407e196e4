package main

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/rules"
)

func completionCommand() command {
	return command{
		name:    "completion",
		summary: "print a completion script for bash, zsh or fish",
		usage:   "hiveset completion bash|zsh|fish",
		description: `Examples:
  source <(hiveset completion bash)
  hiveset completion zsh > "${fpath[1]}/_hiveset"
  hiveset completion fish > ~/.config/fish/completions/hiveset.fish`,
		run: runCompletion,
	}
}

// Both scripts fall back to file names where they have no word to offer.
const (
	bashCompletion = `_hiveset() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} flags= choices=
  ((COMP_CWORD == 1)) && command=
%s  [[ $word == -* ]] && choices=$flags
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _hiveset hiveset
`
	zshCompletion = `#compdef hiveset
_hiveset() {
  local command=$words[2] flags= choices=
  ((CURRENT == 2)) && command=
%s  [[ $PREFIX == -* ]] && choices=$flags
  compadd -- ${=choices} || _files
}
if [[ $funcstack[1] == _hiveset ]]; then _hiveset "$@"; else compdef _hiveset hiveset; fi
`
)

func runCompletion(c *call) error {
	switch strings.Join(c.args, " ") {
	case "bash":
		fmt.Fprintf(&c.out, bashCompletion, completionCases())
	case "zsh":
		fmt.Fprintf(&c.out, zshCompletion, completionCases())
	case "fish":
		text, err := newApp(commands()).ToFishCompletion()
		// The library's -f would turn off the completion of file names.
		c.out.WriteString(strings.ReplaceAll(text, " -f -l ", " -l "))
		return err
	default:
		return usagef("completion takes one shell: bash, zsh or fish")
	}
	return nil
}

// completionCases returns a case statement that sets flags and choices from command.
func completionCases() string {
	choices := map[string][]string{"completion": {"bash", "zsh", "fish"}}
	for _, rule := range rules.All() {
		choices["rules"] = append(choices["rules"], rule.Name)
	}
	var cases strings.Builder
	var names []string
	for _, c := range commands() {
		flags := []string{"--help"}
		for _, flag := range c.flags {
			flags = append(flags, "--"+flag.Names()[0])
		}
		names = append(names, c.name)
		fmt.Fprintf(&cases, "    %s) flags='%s' choices='%s' ;;\n", c.name, strings.Join(flags, " "), strings.Join(choices[c.name], " "))
	}
	return fmt.Sprintf("  case $command in\n%s    *) flags='--help --version' choices='%s' ;;\n  esac\n", &cases, strings.Join(names, " "))
}
