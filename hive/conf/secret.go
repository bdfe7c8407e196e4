package conf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

var secretName = regexp.MustCompile(`(?i)pass|pwd|(\b|_)pw\b|secret|token|credential|[._]key\b|access\.key`)

// IsSecret reports whether a setting or variable of this name may hold a
// password, which must be neither shown nor stored.
func IsSecret(name string) bool { return secretName.MatchString(name) }

// Secrets are the values that must be neither shown nor stored. The nil
// pointer has none, and still masks the password inside a location. It is safe for concurrent use.
type Secrets struct {
	mu sync.Mutex
	// values are in order of length, the longest first. Note replaces the slice, and never changes it.
	values []string
}

func (s *Secrets) known() []string {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values
}

// mostSecrets bounds the time that masking takes.
const mostSecrets = 1000

// Note keeps the value of a setting or variable whose name suggests a password.
func (s *Secrets) Note(pair Pair) {
	value := strings.Trim(pair.Value, `'" `)
	_, notNumber := strconv.ParseFloat(value, 64)
	plain := strings.EqualFold(value, "true") || strings.EqualFold(value, "false") || notNumber == nil && strings.HasPrefix(pair.Key, "hive.")
	if value == "" || plain || !IsSecret(pair.Key) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.values, value) || len(s.values) == mostSecrets {
		return
	}
	at, _ := slices.BinarySearchFunc(s.values, value, func(a, b string) int { return len(b) - len(a) })
	s.values = slices.Insert(slices.Clip(s.values), at, value)
}

// distinctiveBytes is the length from which a secret is masked wherever it
// stands. A shorter one inside a word would be given away by the holes that it left.
const distinctiveBytes = 8

// Mask returns the text with *** in the place of each secret.
func (s *Secrets) Mask(text string) string {
	for _, secret := range s.known() {
		text = without(text, secret)
		if lower := strings.ToLower(secret); len(secret) >= distinctiveBytes { // Hive folds names to lower case.
			text = without(text, lower)
		}
	}
	return MaskLocations(text)
}

// Any reports whether a secret has been noted.
func (s *Secrets) Any() bool { return len(s.known()) > 0 }

// In reports whether Mask would change the text.
func (s *Secrets) In(text string) bool { return s.Mask(text) != text }

// MaskPieces is Mask for a message from Hive, whose parser quotes single words of what it rejects.
func (s *Secrets) MaskPieces(message string) string {
	const shortestPiece = 3
	message = s.Mask(message)
	for _, secret := range s.known() {
		for _, piece := range strings.FieldsFunc(secret, func(r rune) bool { return !inName(r) }) {
			if len(piece) >= shortestPiece {
				message = without(message, piece)
			}
		}
	}
	return message
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func without(text, secret string) string {
	if len(secret) >= distinctiveBytes || !strings.Contains(text, secret) {
		return strings.ReplaceAll(text, secret, "***")
	}
	var b strings.Builder
	for done := 0; ; {
		at := strings.Index(text[done:], secret)
		if at < 0 {
			return b.String() + text[done:]
		}
		start, end := done+at, done+at+len(secret)
		b.WriteString(text[done:start])
		if wordEnds.MatchString(text[max(start-2, 0):start]) || wordGoesOn.MatchString(text[end:min(end+2, len(text))]) {
			b.WriteString(secret)
		} else {
			b.WriteString("***")
		}
		done = end
	}
}

var (
	// A dot joins the words of a key, as in hive.exec.
	wordEnds, wordGoesOn = regexp.MustCompile(`\w\.?$`), regexp.MustCompile(`^\.?\w`)
	// Old S3 locations carry their key, as in s3a://ID:SECRET@bucket, and a key may hold a slash.
	userSecret = regexp.MustCompile(`(://[^/:@\s"\\]*:)(?:[^/@\s"\\]+|\d*[^\d/@\s"\\][^@\s"\\]*)@`)
	// Others are signed, or carry a password among their parameters.
	parameterSecret = regexp.MustCompile(`(?i)(://[^\s"\\]*?[?&;][\w.-]*(?:pass|pwd|secret|token|sig)[\w.-]*=)[^&;\s"'\\]+`)
)

// MaskLocations returns the text with *** in the place of the password in each location.
func MaskLocations(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return parameterSecret.ReplaceAllString(userSecret.ReplaceAllString(text, "$1***@"), "$1***")
}
