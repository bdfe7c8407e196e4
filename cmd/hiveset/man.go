package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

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
