"""Razor components and views.

Summarising (`summary`) scans a file and translates it to a C# class. What a tag means depends on other files, so it
stays an `ir.Tag` in the lowered code, with its values in every way that they can be read.
`binding.razor` binds it.
"""
