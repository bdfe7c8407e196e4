// Package jar reads what Hive would learn of a function from its class, without loading that.
package jar

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"strings"
)

// Class is what a class file says of a function.
type Class struct {
	// Extends is the name of its superclass.
	Extends string
	// Stateful is true under @UDFType(stateful = true).
	Stateful bool
}

// mostClassBytes is far more than a compiler writes.
const mostClassBytes = 16 << 20

// Find looks for a class in those of the jars that lie on this machine. They are named as in ADD JAR.
func Find(jars []string, name string) (Class, bool) {
	for _, uri := range jars {
		if class, ok := parse(read(strings.TrimPrefix(uri, "file:"), strings.ReplaceAll(name, ".", "/")+".class")); ok {
			return class, true
		}
	}
	return Class{}, false
}

// read returns nothing where it cannot.
func read(path, entry string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil
	}
	defer archive.Close()
	file, err := archive.Open(entry)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mostClassBytes))
	if err != nil {
		return nil
	}
	return data
}

// The tags of a class file's constants that are read here.
const (
	utf8Tag    = 1
	integerTag = 3
	classTag   = 7
)

// constantBytes holds, by tag, the size of each kind of constant. That of a text is followed by the text.
var constantBytes = map[byte]int{1: 2, 3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

type constant struct {
	tag   byte
	value string
}

func parse(data []byte) (Class, bool) {
	pool, rest := constants(data)
	const superclassAt = 4
	if len(rest) < superclassAt+2 {
		return Class{}, false
	}
	super := pool[binary.BigEndian.Uint16(rest[superclassAt:])]
	if super.tag != classTag {
		return Class{}, false
	}
	class := Class{Extends: strings.ReplaceAll(pool[binary.BigEndian.Uint16([]byte(super.value))].value, "/", ".")}
	var element, truth []byte
	for index, c := range pool {
		switch c {
		case constant{utf8Tag, "stateful"}:
			element = binary.BigEndian.AppendUint16(nil, index)
		case constant{integerTag, "\x00\x00\x00\x01"}:
			truth = binary.BigEndian.AppendUint16(nil, index)
		}
	}
	// An annotation's element is its name, Z for a boolean, and its value.
	class.Stateful = element != nil && truth != nil && bytes.Contains(rest, append(append(element, 'Z'), truth...))
	return class, true
}

// constants returns the pool by index, and what follows it, which is nothing in a damaged file.
func constants(data []byte) (pool map[uint16]constant, rest []byte) {
	const countAt = 8
	if len(data) < countAt+2 || !bytes.HasPrefix(data, []byte("\xca\xfe\xba\xbe")) {
		return nil, nil
	}
	pool, rest = map[uint16]constant{}, data[countAt+2:]
	for index, count := 1, int(binary.BigEndian.Uint16(data[countAt:])); index < count; index++ {
		if len(rest) < 3 {
			return nil, nil
		}
		tag, start, size := rest[0], 1, constantBytes[rest[0]]
		if tag == utf8Tag {
			start, size = 3, int(binary.BigEndian.Uint16(rest[1:]))
		}
		if constantBytes[tag] == 0 || len(rest) < start+size {
			return nil, nil
		}
		pool[uint16(index)], rest = constant{tag, string(rest[start : start+size])}, rest[start+size:]
		if constantBytes[tag] == 8 { // A long or a double takes two places.
			index++
		}
	}
	return pool, rest
}
