package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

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

func manCommand() command {
	return command{
		name:    "man",
		summary: "print the manual page",
		usage:   "hiveset man",
		description: `Examples:
  hiveset man > ~/.local/share/man/man1/hiveset.1`,
		run: runMan,
	}
}

// runMan writes the help texts as roff. The flag library's own page runs their examples together.
func runMan(c *call) error {
	if len(c.args) > 0 {
		return usagef("man takes no arguments")
	}
	app := newApp(commands())
	fmt.Fprintf(&c.out, ".TH HIVESET 1 \"\" \"hiveset %s\"\n.SH NAME\nhiveset \\- %s\n", roff(app.Version), roff(app.Usage))
	fmt.Fprintf(&c.out, ".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n%s.SH COMMANDS\n", roff(app.UsageText), paragraphs(app.Description))
	for _, command := range app.Commands {
		fmt.Fprintf(&c.out, ".SS %s \\- %s\n.nf\n%s\n.fi\n%s", command.Name, roff(command.Usage), roff(command.UsageText), paragraphs(command.Description))
		for _, flag := range command.Flags {
			names, usage, _ := strings.Cut(cli.FlagStringer(flag), "\t")
			fmt.Fprintf(&c.out, ".TP\n.B %s\n%s\n", roff(names), roff(usage))
		}
	}
	return nil
}

// paragraphs keeps the lines of a paragraph that indents any, and lets the rest flow.
func paragraphs(text string) string {
	var b strings.Builder
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		form := ".PP\n%s\n"
		if strings.Contains(paragraph, "\n ") {
			form = ".PP\n.nf\n%s\n.fi\n"
		}
		fmt.Fprintf(&b, form, roff(paragraph))
	}
	return b.String()
}

// roff keeps text from being read as requests, and its hyphens and quotes fit to paste into a shell.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "\n.", "\n\\&.").Replace(text)
}
