// Package conf names the Hive, Hadoop and Tez settings that hiveset knows,
// each once, with its spellings, type, default and where it acts.
package conf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Engine is a value of hive.execution.engine.
type Engine string

// The engines that hiveset models.
const (
	MR    Engine = "mr"
	Tez   Engine = "tez"
	Spark Engine = "spark"
)

// ParseEngine reads an engine's name in any letter case.
func ParseEngine(name string) (Engine, error) {
	engine := Engine(strings.ToLower(name))
	if engine != MR && engine != Tez && engine != Spark {
		return "", fmt.Errorf("unknown engine %q: want mr, tez or spark", name)
	}
	return engine, nil
}

// Title returns the engine's name as prose has it.
func (e Engine) Title() string {
	return cmp.Or(map[Engine]string{MR: "MapReduce", Tez: "Tez", Spark: "Spark"}[e], string(e))
}

// Type is the kind of value that a key takes.
type Type int

// The types of value. Size is a number of bytes, and holds 64 bits as a long does.
const (
	Text Type = iota
	Bool
	Size
	intType
	longType
	floatType
)

// Key is one setting.
type Key struct {
	// Name is the classic spelling, and the key's identity in Values.
	Name string
	// Modern is the spelling of Hadoop 2 and later, if it differs.
	Modern  string
	Type    Type
	Default string

	choices      []string
	defaultIn4   string
	only         Engine
	sparkToo     bool // for a key of MapReduce
	since, until int  // major versions, both inclusive; 0 is open
	sizing       bool
}

// Spellings returns the key's names, the preferred one first.
func (k *Key) Spellings(modern bool) []string {
	switch {
	case k.Modern == "":
		return []string{k.Name}
	case modern:
		return []string{k.Modern, k.Name}
	}
	return []string{k.Name, k.Modern}
}

// ActsOn reports whether the key has an effect on the engine.
func (k *Key) ActsOn(engine Engine) bool {
	return k.only == "" || k.only == engine || k.sparkToo && engine == Spark
}

// ExistsIn reports whether a major version of Hive has the key.
func (k *Key) ExistsIn(major int) bool {
	return major >= k.since && (k.until == 0 || major <= k.until)
}

// ComesAndGoes reports a key that only some releases have.
func (k *Key) ComesAndGoes() bool { return k.since != 0 || k.until != 0 }

// OnlySizes reports whether the key sizes or limits a job without changing
// the operators that EXPLAIN shows for it.
func (k *Key) OnlySizes() bool { return k.sizing }

// Check returns why Hive or Hadoop could not use the value, or nil.
func (k *Key) Check(value string) error {
	var err error
	want := "a whole number"
	switch k.Type {
	case Bool:
		if !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") {
			return fmt.Errorf("%q is not true or false", value)
		}
	case intType:
		want = "a whole number up to 2147483647"
		_, err = parseWhole(value, 32)
	case longType:
		_, err = parseWhole(value, 64)
	case Size:
		want = "a whole number of bytes, without a unit"
		_, err = parseWhole(value, 64)
	case floatType:
		want = "a number"
		_, err = parseFraction(value)
	case Text:
		if k.choices != nil && !slices.Contains(k.choices, strings.ToLower(value)) {
			return fmt.Errorf("%q is not one of %s", value, strings.Join(k.choices, ", "))
		}
	}
	if err != nil {
		return fmt.Errorf("%q is not %s", value, want)
	}
	return nil
}

// Lookup returns the key with the given spelling, or nil. Hadoop's keys are
// case-sensitive, and so is this.
func Lookup(name string) *Key { return bySpelling[name] }
