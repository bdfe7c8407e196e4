package facts

import (
	"errors"
	"io/fs"

	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
)

type loaded struct {
	script *hql.Script
	err    error
}

// load reads a file once, however often it is run.
func (in *Source) load(name string) (*hql.Script, error) {
	file, known := in.files[name]
	if !known {
		file.script, file.err = in.read(name)
		in.files[name] = file
	}
	return file.script, file.err
}

func (in *Source) read(name string) (*hql.Script, error) {
	switch {
	case lex.HasPlaceholder(name):
		return nil, errors.New("its name holds a variable without a value")
	case in.options.ReadFile == nil:
		return nil, errors.New("no files are read here")
	}
	text, err := in.options.ReadFile(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failed.Err
	}
	if err != nil {
		return nil, err
	}
	return hql.Read(text)
}
