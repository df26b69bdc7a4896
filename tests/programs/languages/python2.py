# CE: File "python2.py", line 2
print 3
