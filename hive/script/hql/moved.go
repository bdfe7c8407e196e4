package hql

import "slices"

// Moved returns the script with each position replaced, for text that was taken out of another
// file, such as a shell script. Rendered marks text that a template gave, so that the result is
// still one to [Script.IsTemplate]. [Script.Apply] goes on writing the text that was read.
func (s *Script) Moved(locate func(Position) Position, rendered bool) *Script {
	moved := *s
	moved.Statements, moved.template = slices.Clone(s.Statements), s.template || rendered
	moved.hidesVariables = s.hidesVariables || rendered
	for i := range moved.Statements {
		moved.Statements[i].Position = locate(moved.Statements[i].Position)
	}
	moved.Misreadings = slices.Clone(s.Misreadings)
	for i := range moved.Misreadings {
		moved.Misreadings[i].Position = locate(moved.Misreadings[i].Position)
	}
	return &moved
}
