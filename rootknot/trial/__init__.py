"""Sheets, plant identity, scales and statistics: plain functions on tables."""
