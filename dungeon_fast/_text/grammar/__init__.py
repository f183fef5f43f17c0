"""Reads any accepted form, or says what is wrong. Every message about text comes from here."""
