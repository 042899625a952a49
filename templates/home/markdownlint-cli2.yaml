# Formatting would break the pages' seals, and sources and the log never change.
ignores:
  - wiki/**
  - sources/**
  - log/**
  - .brain/**
