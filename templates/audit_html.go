package templates

import (
	"html/template"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/rules/report"
)

// chartedTables keeps the page of a large warehouse light.
const chartedTables = 25

func writeAuditHTML(w io.Writer, result *report.AuditReport, _ Style) error {
	page := template.New("audit.html").Funcs(template.FuncMap{
		"comma": humanize.Comma, "size": size, "count": count, "originName": originName, "bucketLabel": bucketLabel,
		"headings": func() []string { return auditHeadings }, "cells": auditCells,
		"tableRemedy": tableRemedy, "partitionRemedy": partitionRemedy,
		"charted": charted, "tallestBucket": tallestBucket, "tallestPartition": tallestPartition, "percent": percent,
		"last": func(chart []report.AuditPartition) report.AuditPartition { return chart[len(chart)-1] },
	})
	return template.Must(page.ParseFS(files, "audit.html")).Execute(w, result)
}

func charted(tables []report.AuditTable) (chosen []report.AuditTable) {
	for _, table := range tables {
		if table.SavableFiles > 0 && len(table.Chart) > 1 && len(chosen) < chartedTables {
			chosen = append(chosen, table)
		}
	}
	return chosen
}

func tallestBucket(buckets []report.Bucket) (files int64) {
	for _, bucket := range buckets {
		files = max(files, bucket.Files)
	}
	return files
}

func tallestPartition(partitions []report.AuditPartition) (files int64) {
	for _, partition := range partitions {
		files = max(files, partition.Files)
	}
	return files
}

// percent rounds up, so that one file among millions still shows.
func percent(part, whole int64) int64 { return (100*part + whole - 1) / max(whole, 1) }
