package rules

import "github.com/hiveset/hiveset/rules/report"

// The goals and results.
//
// Deprecated: Use the same names in package report.
//
//go:fix inline
//nolint:revive // One comment serves them all.
type (
	AuditFigures    = report.AuditFigures
	AuditPartition  = report.AuditPartition
	AuditReport     = report.AuditReport
	AuditTable      = report.AuditTable
	Block           = report.Block
	Bucket          = report.Bucket
	Figures         = report.Figures
	Finding         = report.Finding
	Goals           = report.Goals
	Input           = report.Input
	Insert          = report.Insert
	Remedy          = report.Remedy
	Repair          = report.Repair
	RepairStatement = report.RepairStatement
	RepairStep      = report.RepairStep
	Report          = report.Report
	Setting         = report.Setting
	Severity        = report.Severity
	Sizes           = report.Sizes
	Skipped         = report.Skipped
	Statement       = report.Statement
	Stats           = report.Stats
	TableStats      = report.TableStats
)

// The severities, remedies and sizes.
//
// Deprecated: Use the same names in package report.
//
//go:fix inline
const (
	None           = report.None
	Info           = report.Info
	Warning        = report.Warning
	Error          = report.Error
	Rewrite        = report.Rewrite
	Concatenate    = report.Concatenate
	Compact        = report.Compact
	Archive        = report.Archive
	Optimize       = report.Optimize
	SmallFileBytes = report.SmallFileBytes
)

// ReportFormat is the version of the JSON reports.
//
// Deprecated: Use [report.Format].
//
//go:fix inline
const ReportFormat = report.Format
