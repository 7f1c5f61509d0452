"""Who came, who came back and from which companies: a page for the board, and a workbook for marketing and sales."""
