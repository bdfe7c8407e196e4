package tune

import (
	"slices"
	"strconv"

	"github.com/hiveset/hiveset/hive/conf"
)

// hold is a reason to leave a key as it would be without hiveset, or not to lower it.
type hold struct {
	// harm is nil for a hold that is of the user's own choosing, and so costs nothing to speak of.
	harm *harm
	// why is "" for no hold.
	why string
	// least, unless 0, is the lowest value that is safe. Any higher one is too.
	least int64
}

// holds has the hold on each key that has one.
type holds map[*conf.Key]hold

// fix keeps the keys as they are, unless the reason is "". The first reason for a key stays.
func (h holds) fix(against *harm, why string, keys ...*conf.Key) {
	for _, key := range keys {
		h.add(key, hold{harm: against, why: why})
	}
}

// add keeps the stricter of two holds on a key.
func (h holds) add(key *conf.Key, other hold) {
	known, isHeld := h[key]
	if other.why != "" && (!isHeld || known.least > 0 && (other.least == 0 || other.least > known.least)) {
		h[key] = other
	}
}

// fixed returns why a key must stay as it is, or "".
func (h holds) fixed(key *conf.Key) string {
	if h[key].least > 0 {
		return ""
	}
	return h[key].why
}

// forbids reports whether the hold rules out a value that is not the one in force.
func (h hold) forbids(value string) bool {
	number, _ := strconv.ParseInt(value, 10, 64)
	return h.why != "" && (h.least == 0 || number < h.least)
}

// noSmallerSplits lets tasks read more than they do as written, but cuts no task of so many bytes.
func (h holds) noSmallerSplits(against *harm, why string, s *statement, taskBytes int64) {
	settings := s.Untuned
	// HiveInputFormat heeds none of the sizes, so those in force may be ones that cut the task once it is replaced.
	cuts := settings.Engine() != conf.Tez && settings.Text(conf.InputFormat) == conf.PlainInputFormat &&
		taskBytes > min(settings.BlockBytes(conf.BlockSize), positiveOr(sizeInForce(settings, conf.MaxSplit), taskBytes))
	if cuts && slices.ContainsFunc(cuttingKeys, s.cannotChange) {
		h.fix(against, why, cuttingKeys...)
	}
	for _, key := range splitKeys {
		least := sizeInForce(settings, key)
		if cuts && key.ActsOn(conf.MR) {
			least = max(least, 2*taskBytes)
		}
		// A maximum of 0 is none at all, and so stays.
		if least > 0 || key == conf.MaxSplit {
			h.add(key, hold{against, why, max(least, 0)})
		}
	}
}

// noMoreReducers lets reducers take more than they do as written.
func (h holds) noMoreReducers(against *harm, why string, settings conf.Values) {
	h.add(conf.BytesPerReducer, hold{against, why, max(settings.Int(conf.BytesPerReducer), 0)})
	h.fix(against, why, conf.Reducers)
}

func positiveOr(n, otherwise int64) int64 {
	if n > 0 {
		return n
	}
	return otherwise
}
