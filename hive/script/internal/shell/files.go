package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// startDirectory stands for where the script was started, which makes a path absolute without knowing it.
const startDirectory = "${PWD}"

// resolve returns a path as it is from the start directory.
func (env *environment) resolve(name string) string {
	env.spend(len(name) + len(env.directory))
	if rest, ok := strings.CutPrefix(name, startDirectory); ok {
		return path.Join(".", rest)
	}
	if rest, ok := strings.CutPrefix(name, "${HOME}/"); ok {
		name = "~/" + rest
	}
	if path.IsAbs(name) || strings.HasPrefix(name, "${") || strings.HasPrefix(name, "~/") {
		return cleanKnown(name)
	}
	if strings.Contains(name, "://") {
		return name
	}
	return cleanKnown(env.directory + "/" + name)
}

// cleanKnown keeps ".." from cancelling a placeholder.
func cleanKnown(name string) string {
	if strings.Contains(name, "${") {
		return strings.TrimPrefix(name, "./")
	}
	return path.Clean(name)
}

func (env *environment) absolute(name string) string {
	switch name = env.resolve(name); {
	case name == ".":
		return startDirectory
	case path.IsAbs(name) || strings.HasPrefix(name, "${"):
		return name
	}
	return startDirectory + "/" + name
}

// open returns what the script wrote to a file, or else a mark for the file's content.
func (env *environment) open(name value) []value {
	resolved := env.resolve(name.String())
	if written, ok := env.files[resolved]; ok {
		return slices.Clip(written)
	}
	if resolved == "/dev/null" {
		return []value{}
	}
	if resolved == "/dev/stdin" || name.String() == "-" {
		return env.input()
	}
	return []value{{Text: env.at.Put(0, ""), file: resolved}}
}

// input takes all that is left of standard input.
func (env *environment) input() []value {
	if env.stdin == nil {
		return []value{env.outputOf("stdin", "", env.at)}
	}
	all := slices.Clip(env.stdin)
	env.stdin = []value{}
	return all
}

// content reads the file that v marks. All of it stands where the mark does.
func (m *maker) content(v value) value {
	if m.options.ReadFile != nil && !strings.Contains(v.file, "${") {
		m.step(100)
		if data, err := m.options.ReadFile(v.file); err == nil {
			if len(data) > MaxBytes {
				m.fail("%s is over the size limit of %d MiB: split it", v.file, MaxBytes>>20)
			}
			return value{Text: v.Put(0, excerpt.Whole(string(data)).String())}
		}
	}
	return m.outputOf("cat", v.file, v.Text)
}

// redirected runs a command with its standard input and output as its redirections make them.
func (r *reader) redirected(redirects []*syntax.Redirect, run func()) {
	var target *syntax.Redirect
	for _, redirect := range redirects {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		isInput := redirect.Op.String()[0] == '<'
		if isInput && (descriptor == "" || descriptor == "0") {
			defer func(outer []value) { r.stdin = outer }(r.stdin)
		}
		switch {
		case !isInput && (descriptor == "" || descriptor == "1"):
			target = redirect
		case !isInput || descriptor != "" && descriptor != "0":
		case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
			r.stdin = []value{r.document(redirect)}
		case redirect.Op == syntax.WordHdoc:
			r.stdin = []value{r.word(redirect.Word), r.put("\n")}
		default:
			r.stdin = r.open(r.word(redirect.Word))
		}
	}
	if target == nil {
		run()
	} else {
		name, printed := r.word(target.Word), r.capture(run)
		if target.Op != syntax.DplOut {
			r.write(name, printed, strings.HasSuffix(target.Op.String(), ">>"))
		}
	}
}

// write keeps a file's parts unjoined and unread, since most files that a script writes are logs.
func (env *environment) write(name value, printed []value, appends bool) {
	resolved := env.resolve(name.String())
	if strings.HasPrefix(resolved, "/dev/") {
		return
	}
	if appends {
		printed = append(env.open(name), printed...)
	}
	env.spend(8 * len(printed))
	env.files[resolved] = printed
}

// include is the command "source". A file that cannot be read leaves its variables unknown.
func (r *reader) include(name value, arguments []value) {
	text := r.join(r.open(name)...)
	if text.isWhollyUnknown() {
		return
	}
	source, file, fault := r.parse(r.at.Put(0, text.String()))
	if fault != nil {
		r.fail("%s: %s", name.String(), fault.Message)
	}
	outer := r.arguments
	if len(arguments) > 0 {
		r.arguments = arguments
	}
	r.enter(&frame{hidden: r.frame.hidden, file: name.String()}, source, file.Stmts)
	if len(arguments) > 0 {
		r.arguments = outer
	}
}
